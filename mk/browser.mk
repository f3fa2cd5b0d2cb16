# Sources and test programs: browser
phased_SOURCES += js/web/loop.c
