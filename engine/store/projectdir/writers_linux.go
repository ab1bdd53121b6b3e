package projectdir

import (
	"errors"
	"os"
	"time"

	"golang.org/x/sys/unix"
)

// awaitWriters gives a program that opened a file before it was replaced a moment to finish writing.
// Linux refuses a read lease for as long as anyone has the file open for writing.
func awaitWriters(file *os.File) {
	for deadline := time.Now().Add(time.Second); time.Now().Before(deadline); time.Sleep(time.Millisecond) {
		if _, err := unix.FcntlInt(file.Fd(), unix.F_SETLEASE, unix.F_RDLCK); !errors.Is(err, unix.EAGAIN) {
			_, _ = unix.FcntlInt(file.Fd(), unix.F_SETLEASE, unix.F_UNLCK)
			return
		}
	}
}
