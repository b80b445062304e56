task: |
  Write one section of this chapter, $length long, which is about $paragraphs full paragraphs.
  Its heading, which you should not repeat: $heading
  $untitled
  Its job: $role
  Its focus: $focus
  The reader comes from these sections, so do not teach or introduce them again: $earlier
  Leave to later sections: $later
  Teach as a good lecturer would. Open with the question or case that makes the idea matter; define each new term in
  bold where it first appears; give the reason behind each step; and work through a concrete example. Write connected
  paragraphs, under a few ### subheadings if it is long. Do not announce what you will cover, and do not recap.
  $rework
