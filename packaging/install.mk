# What `make install` ships beside the program. See docs/install.md.

# The program and the tests link libphased.a, whose files share private names. The libraries that
# are installed hold the same code as one object, with only the names of phased.h left global.

# Raise the number whenever a struct of phased.h changes its size or its layout.
SONAME = libphased.so.1
libphased_a_CFLAGS = $(AM_CFLAGS) -fPIC -fno-semantic-interposition

public/phased.o: libphased.a include/phased.h
	$(AM_V_GEN)$(MKDIR_P) public
	$(AM_V_at)$(CC) -E -P $(srcdir)/include/phased.h | grep -v '^struct ph_[a-z_]*;' | \
		grep -o '\<ph_[a-z0-9_]*[(;]' | tr -d '(;' >public/names
	$(AM_V_at)$(CC) $(CFLAGS) -r -nostdlib -o public/whole.o \
		-Wl,--whole-archive libphased.a
	$(AM_V_at)objcopy --keep-global-symbols=public/names public/whole.o $@
public/libphased.a: public/phased.o
	$(AM_V_AR)$(AR) $(ARFLAGS) $@ $< && $(RANLIB) $@
public/$(SONAME): public/phased.o
	$(AM_V_CCLD)$(LINK) -shared -Wl,-soname,$(SONAME) $< -lev -ldl

execlibdir = $(libdir)
execlib_DATA = public/libphased.a public/$(SONAME)

pkgconfigdir = $(libdir)/pkgconfig
systemdunitdir = $(prefix)/lib/systemd/system
completiondir = $(datadir)/bash-completion/completions
dist_completion_DATA = packaging/completion/phased
dist_pkgdata_DATA = packaging/job.d.ts packaging/phased.schema.json
dist_doc_DATA = README.md CHANGELOG.md LICENSE
manualdir = $(docdir)/docs
manual_DATA = $(wildcard $(srcdir)/docs/*.md $(srcdir)/docs/*.png)
exampledir = $(docdir)/examples
example_DATA = $(wildcard $(addprefix $(srcdir)/examples/*.,c html js yaml))
guidedir = $(exampledir)/guide
guide_DATA = $(wildcard $(srcdir)/examples/guide/*)

# Templates are filled in as they are installed, so `make install prefix=...` needs no new build.

TEMPLATES = $(pkgconfigdir)/phased.pc $(systemdunitdir)/phased.service \
	$(mandir)/man1/phased.1 $(mandir)/man5/phased.yaml.5
STARTER = $(sysconfdir)/phased/jobs.yaml
FILL = sed $(foreach name,VERSION prefix bindir libdir includedir sysconfdir pkgdatadir docdir, \
	-e 's|[@]$(name)[@]|$($(name))|g')
# $(call install_template,PATH)
install_template = $(MKDIR_P) "$(DESTDIR)$$(dirname "$(1)")" && \
	$(FILL) "$(srcdir)/packaging/$$(basename "$(1)").in" >"$(DESTDIR)$(1)" && chmod 644 "$(DESTDIR)$(1)"

install-data-local:
	for path in $(TEMPLATES); do $(call install_template,$$path) || exit; done
	test -e "$(DESTDIR)$(STARTER)" || { $(call install_template,$(STARTER)); }

install-exec-hook:
	ln -sf $(SONAME) "$(DESTDIR)$(libdir)/libphased.so"
	case "$(DESTDIR):$(libdir)" in :/usr/*) ldconfig || true ;; esac

# A config that was edited stays.
uninstall-local:
	for path in $(TEMPLATES) $(libdir)/libphased.so; do rm -f "$(DESTDIR)$$path"; done
	if $(FILL) $(srcdir)/packaging/jobs.yaml.in | cmp -s - "$(DESTDIR)$(STARTER)"; then \
		rm "$(DESTDIR)$(STARTER)"; fi

clean-local:
	rm -rf public deb phased_*.deb

# The archive that `make dist` writes holds the patches, and not the engine.
AM_DISTCHECK_CONFIGURE_FLAGS = --with-engine-source=$(ENGINE_SOURCE)

.PHONY: deb
deb: all
	rm -rf deb
	umask 022 && $(MAKE) install DESTDIR="$(abs_builddir)/deb/root" prefix=/usr sysconfdir=/etc \
		libdir=/usr/lib/$$(dpkg-architecture -q DEB_HOST_MULTIARCH)
	$(srcdir)/packaging/deb/build.sh deb $(VERSION) engine/LICENSE
