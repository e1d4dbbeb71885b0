// The test edits this file while the page is open.
float Gain() { return 1; }
