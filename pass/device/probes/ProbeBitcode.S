/* Embeds the compiled probes, for ProbeLibrary.cpp. */
.macro embed name, file
  .section .rodata
  .globl \name, \name\()Size
  .hidden \name, \name\()Size
  .balign 8
\name:
  .incbin "\file"
1:
  .balign 8
\name\()Size:
  .quad 1b - \name
.endm

embed ProbesSm75, probes-sm_75.bc
embed ProbesSm80, probes-sm_80.bc

.section .note.GNU-stack, "", %progbits
