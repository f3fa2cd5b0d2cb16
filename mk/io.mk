# Sources and test programs: io
libphased_a_SOURCES += \
	net/tcp/connection.c \
	net/tcp/listener.c \
	net/tcp/lookup.c \
	net/tcp/sockets.c
