# Sources and test programs: workers
phased_SOURCES += \
	js/shared/url/native.c
