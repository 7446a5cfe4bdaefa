// node test/page/all.js [BUILD]: the page's tests, in one browser.
import "./example.js";
import "./navigation.js";
import "./charts.js";
import "./comparison.js";
import "./markup.js";
import "./profiles.js";
import "./requests.js";
