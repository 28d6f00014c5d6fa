// Sphinx picks a translated plural with true or false where it needs 1 or 0, and search then fails.
"use strict";

const pluralOf = Documentation.PLURAL_EXPR;
Documentation.PLURAL_EXPR = (count) => Number(pluralOf(count));
