!include WinMessages.nsh

!macro userPath FLAGS
  nsExec::Exec 'powershell -NoProfile -ExecutionPolicy Bypass -File "$INSTDIR\resources\user-path.ps1" ${FLAGS}'
  Pop $0
  SendMessage ${HWND_BROADCAST} ${WM_SETTINGCHANGE} 0 "STR:Environment" /TIMEOUT=2000
!macroend

!macro customInstall
  !insertmacro userPath ""
!macroend

!macro customUnInstall
  ${ifNot} ${isUpdated}
    nsExec::Exec 'cmd /d /c ""$INSTDIR\resources\bin\nightdesk.cmd" schedule remove"'
    Pop $0
    !insertmacro userPath "-Remove"
  ${endIf}
!macroend
