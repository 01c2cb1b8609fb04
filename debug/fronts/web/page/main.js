// Starts the page. Each pane watches state.js, and the recorder's first poll opens the recording.

import { setUpCalls } from "./calls.js";
import { setUpCommands } from "./commands.js";
import { setUpEvaluation } from "./evaluation.js";
import { setUpFrames } from "./frames.js";
import { setUpFunctions } from "./functions.js";
import { setUpInspector } from "./inspector.js";
import { followAddress } from "./navigation.js";
import { reportUncaughtErrors } from "./notice.js";
import { setUpPanes } from "./panes.js";
import { setUpPrinter } from "./printer.js";
import { setUpRecorder } from "./recorder.js";
import { setUpSearch } from "./search.js";
import { setUpSource } from "./source.js";
import { restoreTheme } from "./theme.js";
import { setUpThreads } from "./threads.js";
import { setUpTimeline } from "./timeline.js";
import { setUpTree } from "./tree.js";
import { setUpTurns } from "./turns.js";

reportUncaughtErrors();
restoreTheme();
setUpPanes();
setUpCommands();
setUpSearch();
setUpTimeline();
setUpThreads();
setUpTree();
setUpFunctions();
setUpSource();
setUpEvaluation();
setUpCalls();
setUpPrinter();
setUpTurns();
setUpInspector();
setUpFrames();
followAddress();
setUpRecorder();
