# QuickJS-ng, from its source archive and our patches. See docs/engine.md.

ENGINE_FILES = quickjs libregexp libunicode dtoa
ENGINE_OBJECTS = $(ENGINE_FILES:%=js/engine/%.o)
ENGINE_PATCHES := $(wildcard $(srcdir)/js/engine/patches/*.patch)

# Each function has its own section, so that the linker drops those that we never call.
# The warnings that the engine's own build turns off. Its assertions stay on under a sanitizer.
ENGINE_FLAGS = -std=gnu11 -pthread -D_GNU_SOURCE -funsigned-char -ffunction-sections -fdata-sections $(INTERPRETER_FLAGS) -I$(srcdir) -I$(abs_builddir)/engine \
	$(if $(findstring -fsanitize,$(CFLAGS)),,-DNDEBUG) \
	-Wall -Wextra -Wno-implicit-fallthrough -Wno-sign-compare -Wno-missing-field-initializers \
	-Wno-unused-parameter -Wno-unused-but-set-variable -Wno-unused-result -Wno-array-bounds -Wno-override-init

engine.stamp: $(ENGINE_SOURCE) $(ENGINE_PATCHES) $(srcdir)/js/engine/patches $(srcdir)/js/engine/unpack.sh
	$(AM_V_GEN)$(srcdir)/js/engine/unpack.sh $(ENGINE_SOURCE) engine && touch $@

$(ENGINE_FILES:%=engine/%.c) engine/quickjs.h: engine.stamp ;

$(ENGINE_OBJECTS): js/engine/%.o: engine/%.c
# Coverage is of our own lines, so the engine is optimized in place of being measured.
	@$(MKDIR_P) js/engine
	$(AM_V_CC)$(CC) $(ENGINE_FLAGS) $(CPPFLAGS) $(CFLAGS:--coverage=-O1) -MMD -MP -c -o $@ $<

-include $(ENGINE_OBJECTS:.o=.d)

CLEANFILES += engine.stamp $(ENGINE_OBJECTS) $(ENGINE_OBJECTS:.o=.d)
distclean-local:
	test -e engine/.git || rm -rf engine
