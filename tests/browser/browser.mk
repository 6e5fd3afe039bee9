.PHONY: test-browser lint-page
test-browser: $(BUILD)/bake ## drive the page of `bake view` in Chromium and Firefox
	@BAKE_BUILD=$(abspath $(BUILD)) $(PYTHON) -B -m unittest discover --start-directory tests/browser

# Only Debian's own build of Node looks for modules where Debian puts them.
lint: lint-page
lint-page: export NODE_PATH := /usr/share/nodejs:/usr/lib/nodejs
lint-page:
	tsc --allowJs --checkJs --strict --noEmit --skipLibCheck --target es2020 --lib es2020,dom $(VIEW_SCRIPTS)
	eslint --no-eslintrc --config tests/browser/eslint.json --format unix --max-warnings 0 $(VIEW_SCRIPTS) tests/browser/*.js
	tidy -quiet -errors --drop-empty-elements no $(VIEW)/page.html
	node tests/browser/lint_css.js $(VIEW)/page.css
	shellcheck $(VIEW)/inline.sh
