# The service: config, schedules, supervision, control socket and listener.
phased_SOURCES += \
	daemon/duration.c \
	daemon/problem.c
