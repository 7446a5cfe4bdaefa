// The page as bundle.cmake makes it, as a string.
	.section .rodata
	.globl page_template
	.hidden page_template
page_template:
	.incbin "template.html"
	.byte 0

	.section .note.GNU-stack, "", %progbits
