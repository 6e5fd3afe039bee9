// Holds a style sheet to the grammar of CSS, and checks that each variable that it uses is set.
"use strict";

const css = require("css-tree");
const path = process.argv[2];
const text = require("fs").readFileSync(path, "utf8");

function complain(line, message) {
  console.error(`${path}:${line}: ${message}`);
  process.exitCode = 1;
}

const sheet = css.parse(text, {positions: true, onParseError: error => complain(error.line, error.message)});
css.walk(sheet, {
  visit: "Declaration",
  enter({property, value, loc}) {
    const variables = css.generate(value).match(/(?<=var\()--[\w-]+/g) || [];
    variables.filter(name => !text.includes(`${name}:`)).forEach(name => complain(loc.start.line, `${name} is never set`));
    const error = !property.startsWith("--") &&
      (variables.length ? css.lexer.checkPropertyName(property) : css.lexer.matchProperty(property, value).error);
    if (error) {
      complain(loc.start.line, error.message);
    }
  },
});
