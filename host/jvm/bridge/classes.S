/* Links the bridge's own Java classes into the program. jvm.mk gives their format. */
    .section .rodata
    .globl bridge_classes
bridge_classes:
    .incbin CLASSES_PATH
    .byte 0

    .section .note.GNU-stack, "", %progbits
