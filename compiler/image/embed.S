/* Links the library image into the program, as read-only data. */
    .section .rodata
    .balign 16
    .global library_image
library_image:
    .incbin IMAGE_PATH

    .section .note.GNU-stack, "", %progbits
