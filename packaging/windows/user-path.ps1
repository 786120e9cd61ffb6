# Puts the folder of nightdesk.cmd on the user's PATH, or takes it off.
param([switch]$Remove)
$bin = Join-Path $PSScriptRoot 'bin'
# Through the registry, so that entries such as %USERPROFILE%\bin are not expanded for good.
$key = [Microsoft.Win32.Registry]::CurrentUser.CreateSubKey('Environment')
$folders = @($key.GetValue('Path', '', 'DoNotExpandEnvironmentNames') -split ';' | Where-Object { $_ -and $_ -ne $bin })
if (-not $Remove) { $folders += $bin }
$key.SetValue('Path', ($folders -join ';'), 'ExpandString')
