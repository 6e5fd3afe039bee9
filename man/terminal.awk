# Adapts lowdown's roff to a terminal. A table of sentences is cramped at 80 columns, so each row
# becomes a tagged paragraph: its first cell is the tag, and further cells follow their headings.

function end_row(    i, started) {
    if (!rows++) {
        for (i = 1; i <= columns; i++) heading[i] = cell[i]
        headings = columns
    } else {
        print ".TP\n\\&" cell[1]
        for (i = 2; i <= columns; i++) {
            if (cell[i] == "") continue
            if (started++) print ".br"
            print "\\&" (headings > 2 && heading[i] != "" ? heading[i] ": " : "") cell[i]
        }
    }
}

/^\.TS/ { in_table = 1; in_row = rows = 0; next }
/^\.TE/ { in_table = 0; next }
in_table && $0 == "T{" { in_row = 1; cell[columns = 1] = ""; next }
in_table && $0 == "T}|T{" { cell[++columns] = ""; next }
in_table && $0 == "T}" { in_row = 0; end_row(); next }
in_table { if (in_row) cell[columns] = cell[columns] (cell[columns] == "" ? "" : " ") $0; next }

# A paragraph needs no mark of its own after a heading.
/^\.(PP|LP)$/ && two_back ~ /^\.S[HS]$/ { next }
{ print; two_back = previous; previous = $0 }
/^\.TH/ { print ".ad l\n.nh" }
