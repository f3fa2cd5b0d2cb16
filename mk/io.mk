# Sources and test programs: io
libphased_a_SOURCES += \
	net/tcp/connection.c \
	net/tcp/listener.c \
	net/tcp/lookup.c \
	net/tcp/sockets.c
phased_SOURCES += \
	js/node/fs/jobs.c \
	js/node/fs/native.c \
	js/node/net/native.c

check_PROGRAMS += tests/unit/test_tcp
tests_unit_test_tcp_SOURCES = tests/unit/test_tcp.c tests/unit/loop_fixture.c
