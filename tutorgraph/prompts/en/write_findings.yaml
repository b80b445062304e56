task: |
  Write the section on "$chapter" for a reader who asked the question above. Make it $length long, which is
  about $paragraphs full paragraphs, and no shorter.
  The researcher's note, which is not evidence: $focus
  Begin with the finding that matters most, with no heading and no preamble. Bring the sources together by idea, not
  one after another, and keep their numbers and conditions. Where they disagree, say so and cite each side. Leave the
  other parts' subjects to them; they have other passages, so say that something was not found only if it is this
  part's own. Reach the length by explaining causes and consequences, never by repeating.
  $role
  $rework
