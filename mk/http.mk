# Sources and test programs: http
libphased_a_SOURCES += \
	net/http/client.c \
	net/http/curl.c \
	net/http/head.c \
	net/http/message.c \
	net/http/request.c \
	net/http/route.c \
	net/http/transfer.c \
	net/http/trust.c
phased_SOURCES += \
	js/shared/fetch/exchange.c \
	js/shared/fetch/native.c
