phased_SOURCES += \
	cli/program.c \
	inspect/session.c \
	inspect/stuck.c \
	inspect/time/turns.c \
	inspect/time/virtual.c \
	inspect/trace/chrome.c \
	inspect/trace/log.c \
	inspect/trace/page.c \
	inspect/trace/place.c \
	inspect/trace/text.c \
	inspect/trace/trace.c \
	inspect/trace/tracker.c \
	inspect/trace/writer.c \
	inspect/transfers.c \
	inspect/viewer/embed.c
AM_CFLAGS += -Wa,-I$(srcdir)/inspect/viewer
inspect/viewer/embed.$(OBJEXT): $(wildcard $(srcdir)/inspect/viewer/*.js $(srcdir)/inspect/viewer/viewer.*)
