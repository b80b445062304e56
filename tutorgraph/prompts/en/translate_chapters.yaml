system: |
  You write keyword searches over a collection of documents.
user: |
  $evidence
task: |
  For each of these $count chapters, in order, write one search of about ten technical words in $source_language
  that would find its material. Reply in JSON:
  {"queries": [""]}
