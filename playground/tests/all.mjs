// One entry point, so that the whole run shares one browser.

import "./running.mjs";
import "./faults.mjs";
import "./controls.mjs";
import "./grid.mjs";
import "./drafts.mjs";
import "./embedding.mjs";
import "./course.mjs";
import "./figures.mjs";
import "./manual.mjs";
import "./pictures.mjs";
