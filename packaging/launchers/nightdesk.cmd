@echo off
rem The nightdesk command of the packaged app, which lends it Electron as its Node.
setlocal
set ELECTRON_RUN_AS_NODE=1
set "PATH=%~dp0;%PATH%"
"%~dp0..\..\Nightdesk.exe" "%~dp0..\app.asar\dist\cli\nightdesk.cjs" %*
exit /b %ERRORLEVEL%
