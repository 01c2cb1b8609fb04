# Installing, and making the source tarball and the Debian package.

PREFIX ?= /usr/local
VERSION := $(shell sed -n 's/.*FRAMELET_VERSION "\(.*\)"/\1/p' debug/context/settings.h)
DIST ?= $(BUILD)/dist
DISTRIBUTED = .ci .clang-format .clang-tidy .flake8 .gitignore Makefile NEWS README.md \
	boot cli compiler debug docs host lib packaging patches tests tools vm

root = $(DESTDIR)$(PREFIX)
program_file = $(root)/bin/framelet
man_file = $(root)/share/man/man1/framelet.1
bash_file = $(root)/share/bash-completion/completions/framelet
zsh_file = $(root)/share/zsh/site-functions/_framelet
fish_file = $(root)/share/fish/vendor_completions.d/framelet.fish
doc_folder = $(root)/share/doc/framelet

# $(call install_output,ARGUMENTS,FILE) installs what framelet prints.
install_output = $(BUILD)/framelet $(1) > $(BUILD)/printed && install -D -m 644 $(BUILD)/printed "$(2)"

.PHONY: install uninstall dist tarball deb

## install: installs the program, its man page, completion and docs; uninstall removes them
## PREFIX=DIR: where to install, under DESTDIR
# The symbol table stays, as it names the C frames in backtraces.
install: program
	install -D $(BUILD)/framelet "$(program_file)"
	strip --strip-debug "$(program_file)"
	$(call install_output,man-page,$(man_file))
	$(call install_output,completion bash,$(bash_file))
	$(call install_output,completion zsh,$(zsh_file))
	$(call install_output,completion fish,$(fish_file))
	install -d "$(doc_folder)"
	cp -R README.md NEWS docs patches packaging/copyright "$(doc_folder)"
	chmod -R a+rX "$(doc_folder)"

uninstall:
	rm -f "$(program_file)" "$(man_file)" "$(bash_file)" "$(zsh_file)" "$(fish_file)"
	rm -rf "$(doc_folder)"

## dist: makes the source tarball and the Debian package, in build/dist
dist: tarball deb

tarball:
	@mkdir -p $(DIST)
	tar -czf $(DIST)/framelet-$(VERSION).tar.gz --sort=name --owner=0 --group=0 \
		--exclude=__pycache__ --exclude=node_modules --transform='s,^,framelet-$(VERSION)/,S' \
		$(DISTRIBUTED)

# The package links the shared libraries, so that their security updates reach it.
deb: private override STATIC = 0
deb: program
	rm -rf $(DIST)/root
	$(MAKE) --no-print-directory install DESTDIR=$(DIST)/root PREFIX=/usr
	$(link_program) -Wl,--strip-debug -o $(DIST)/root/usr/bin/framelet
	packaging/make-deb $(DIST)/root $(VERSION) $(DIST)
	rm -rf $(DIST)/root
