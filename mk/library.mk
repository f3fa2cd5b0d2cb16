# Encodings, Buffer, inspect and os

phased_SOURCES += \
	js/node/buffer/bytes.c \
	js/node/buffer/numbers.c \
	js/node/os/native.c \
	js/shared/encoding/codec.c \
	js/shared/encoding/iconv.c \
	js/shared/encoding/utf8.c \
	js/shared/inspect/layout.c \
	js/shared/inspect/plain.c \
	js/shared/inspect/print.c \
	js/shared/inspect/reflect.c \
	js/shared/inspect/template.c \
	js/shared/inspect/text.c
