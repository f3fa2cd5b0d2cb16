# llhttp goes into the program. Debian 12 has it only as sources, which configure finds.

if BUILD_LLHTTP
LLHTTP_OBJECTS = js/node/http/llhttp-api.o js/node/http/llhttp-http.o js/node/http/llhttp-llhttp.o
LLHTTP_LIBS = $(LLHTTP_OBJECTS)

# The strict mode of llhttp 8 is the only mode of llhttp 9.
$(LLHTTP_OBJECTS): js/node/http/llhttp-%.o: $(LLHTTP_SOURCE)/%.c
	@$(MKDIR_P) js/node/http
	$(AM_V_CC)$(CC) -w -DLLHTTP_STRICT_MODE=1 -ffunction-sections -I. $(CPPFLAGS) $(CFLAGS:--coverage=-O1) -c -o $@ $<
CLEANFILES += $(LLHTTP_OBJECTS)
else
LLHTTP_LIBS = -l:libllhttp.a
endif
