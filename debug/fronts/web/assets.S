/* Links the files of the web page into the program, as the table that assets.c reads.
 * The Makefile gives their names in PAGE_FILES. */
    .section .rodata.web_assets, "a"
    .balign 8
    .global web_assets
web_assets:

.irp name, PAGE_FILES
    .quad 1f, 2f
    .pushsection .rodata
1:  .asciz "\name"
2:  .incbin "debug/fronts/web/page/\name"
    .byte 0
    .popsection
.endr
    .quad 0, 0

    .section .note.GNU-stack, "", %progbits
