# Sources and test programs: modules
phased_SOURCES += \
	js/node/modules/files.c \
	js/node/process/native.c \
	js/node/process/sources.c \
	js/shared/modules/native.c \
	js/shared/modules/words.c
