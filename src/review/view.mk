# The page of `bake view` is built in as one file, with its style sheet and scripts inside.
VIEW := src/review/view
VIEW_SCRIPTS := $(wildcard $(VIEW)/*.js)

$(BUILD)/$(VIEW)/page.html.inc: $(VIEW)/page.html $(VIEW)/page.css $(VIEW_SCRIPTS) $(VIEW)/inline.sh
	@mkdir -p $(@D)
	@sh $(VIEW)/inline.sh $< >$(@:.inc=)
	@od -An -v -tu1 $(@:.inc=) | sed 's/[0-9][0-9]*/&,/g' >$@
