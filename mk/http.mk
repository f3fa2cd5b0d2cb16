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

check_PROGRAMS += tests/unit/test_http tests/unit/test_http_transport tests/e2e/fetch/probe
tests_unit_test_http_SOURCES = tests/unit/test_http.c tests/unit/http_peer.c tests/unit/http_tally.c
# libcurl must find the test's own getaddrinfo().
tests_unit_test_http_LDFLAGS = $(AM_LDFLAGS) -rdynamic
tests_unit_test_http_transport_SOURCES = tests/unit/test_http_transport.c tests/unit/http_tally.c
