// Loaded into both apps with `electron -r`. Prints a line once the first frame with their content has been drawn.
const { app } = require('electron');

const UNTIL_FILLED = `new Promise((resolve) => {
  const look = () => requestAnimationFrame(() => (document.querySelector('[role=gridcell]') ? setTimeout(resolve) : look()));
  look();
})`;

app.on('web-contents-created', (_event, contents) => {
  contents.once('dom-ready', () =>
    contents.mainFrame.executeJavaScript(UNTIL_FILLED).then(() => console.log('filled')),
  );
});
