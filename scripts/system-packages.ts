// For CI, which runs this as root and the tests as an ordinary user.
import { ELECTRON_NEEDS, installSystemPackages, TEST_NEEDS } from './toolchain/system.ts';

installSystemPackages({ ...ELECTRON_NEEDS, ...TEST_NEEDS });
