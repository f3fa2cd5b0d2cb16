/* Puts a file into the program as a C string. The assembler's -I says where to find it. */
#ifndef PH_BASE_EMBED_H
#define PH_BASE_EMBED_H

#define PH_EMBED(name, file)                                                                       \
    __asm__(".pushsection .rodata\n.globl " #name "\n" #name ":\n"                                 \
            ".incbin \"" file "\"\n.byte 0\n.popsection");                                         \
    extern const char name[] /* NOLINT(bugprone-macro-parentheses) */

#endif
