//! A board in the browser.
