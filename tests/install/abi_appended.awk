# Usage: awk -f abi_appended.awk RELEASE.abi TODAY.abi
#
# Prints TODAY.abi without the fields that have been added to the end of the structs that may grow.
# abidiff's own way to allow such fields, has_data_member_inserted_at, also passes a struct whose
# fields have been swapped or narrowed.

BEGIN {
    FS = "'"
    may_grow = "^bake_(options|result|diagnostic|plugin_entry|baker_definition|system_definition|type|query)$"
}

# $2 is a struct's name, and $4 is its size.
/<class-decl / {
    struct = $2 ~ may_grow ? $2 : ""
    fields = 0
}
/<data-member / { fields++ }
/<\/class-decl>/ { struct = "" }

NR == FNR {
    if (struct && /<class-decl /) released_size[struct] = $4
    if (struct) released_fields[struct] = fields
    next
}

struct && /<class-decl / { sub(/size-in-bits='[0-9]*'/, "size-in-bits='" released_size[struct] "'") }
!struct || fields <= released_fields[struct] { print }
