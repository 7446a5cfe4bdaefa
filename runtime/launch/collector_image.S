// The fat binary of probes/collect.c.
	.section .rodata
	.globl collector_image
	.hidden collector_image
	.balign 16
collector_image:
	.incbin "collect.fatbin"

	.section .note.GNU-stack, "", %progbits
