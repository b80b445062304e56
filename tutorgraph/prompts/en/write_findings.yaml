task: |
  Write the section on "$chapter" for a reader who asked the question above. Make it $length long, and no shorter.
  The researcher's note, which is not evidence: $focus
  Begin with the finding that matters most, with no heading and no preamble. Bring the sources together by idea, not
  one after another, and keep their numbers and conditions. Where they disagree, say so and cite each side. Where they
  are silent on something that matters, say that. Never pad.
  $role
  $rework
