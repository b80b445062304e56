task: |
  Write one section of this chapter, $length long.
  Its heading, which you should not repeat: $heading
  $untitled
  Its job: $role
  Its focus: $focus
  Leave to the chapter's other sections: $others
  Teach as a good lecturer would. Open with the question or case that makes the idea matter; define each new term in
  bold where it first appears; give the reason behind each step; and work through a concrete example. Write connected
  paragraphs, under a few ### subheadings if it is long. Do not announce what you will cover, and do not recap.
  $rework
