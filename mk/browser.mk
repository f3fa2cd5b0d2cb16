# Sources and test programs: browser
phased_SOURCES += js/web/loop.c
phased_SOURCES += js/web/dom/markup/gumbo.c js/web/window/native.c
