#!/bin/sh
# Prints a page with the style sheet and the scripts that it links to inside it, and their hashes in
# its Content-Security-Policy, so that a browser will run those and nothing else.
set -eu
page=$1
folder=$(dirname "$page")
basenc --version >/dev/null # inside a pipeline, its absence would go unnoticed

hashes() {
    sed -n "s/.*=\"\([a-z]*\.$1\)\".*/\1/p" "$page" | while read -r name; do
        digest=$(sha256sum <"$folder/$name" | cut -c1-64 | tr a-f A-F | basenc --base16 -d | base64)
        printf " 'sha256-%s'" "$digest"
    done
}

policy="s|style-src 'self'; script-src 'self'|style-src$(hashes css); script-src$(hashes js)|"
sed "$policy" "$page" | while IFS= read -r line; do
    case $line in
    '<link rel="stylesheet" href="'*) element=style ;;
    '<script src="'*) element=script ;;
    *) printf '%s\n' "$line" && continue ;;
    esac
    name=${line##*=\"}
    printf '<%s>' "$element"
    cat "$folder/${name%%\"*}"
    printf '</%s>\n' "$element"
done
