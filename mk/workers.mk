# URLs, cloning, messages, threads and hashes
phased_SOURCES += \
	js/host/shared_memory.c \
	js/shared/clone/message.c \
	js/shared/clone/read.c \
	js/shared/clone/write.c \
	js/shared/crypto/native.c \
	js/shared/messaging/handle.c \
	js/shared/messaging/port.c \
	js/shared/messaging/rest.c \
	js/shared/messaging/thread.c \
	js/shared/url/native.c

# See js/host/shared_memory.c.
phased_LDFLAGS += -Wl,--wrap=pthread_cond_wait -Wl,--wrap=pthread_cond_timedwait
