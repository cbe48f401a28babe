@echo off
rem Starts the program without Node, which takes longer to start than a hook takes to answer.
setlocal
set "CODE_KIT_PACKAGE=%~dp0..\..\code-kit-win32-x64"
if not exist "%CODE_KIT_PACKAGE%\start.py" goto node
"%CODE_KIT_PACKAGE%\bin\python.exe" -I -B "%CODE_KIT_PACKAGE%\start.py" %*
exit /b
:node
node "%~dp0launch.js" %*
