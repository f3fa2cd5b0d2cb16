/* Puts the viewer's files into the program, each as a C string. */
#define EMBED(name, file)                                                                          \
    __asm__(".pushsection .rodata\n.globl " name "\n" name ":\n"                                   \
            ".incbin \"" file "\"\n.byte 0\n.popsection")

EMBED("ph_viewer_markup", "viewer.html");
EMBED("ph_viewer_style", "viewer.css");
EMBED("ph_viewer_model", "model.js");
EMBED("ph_viewer_script", "viewer.js");
