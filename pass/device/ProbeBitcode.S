/* Embeds the compiled probes, for ProbeLibrary.cpp. */
.macro embed name, file
  .section .rodata
  .globl \name, \name\()End
  .hidden \name, \name\()End
  .balign 8
\name:
  .incbin "\file"
\name\()End:
.endm

embed ProbesSm75, probes-sm_75.bc
embed ProbesSm80, probes-sm_80.bc

.section .note.GNU-stack, "", %progbits
