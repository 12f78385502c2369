// The HTML page as a reader uses it. The tests run in one process, so that they share a browser.

import "./causes.js";
import "./folds.js";
import "./layout.js";
import "./links.js";
import "./safety.js";
import "./search.js";
import "./ticks.js";
