package main

import (
	"bufio"
	_ "embed"
	"encoding/binary"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/keyscope/keyscope/engine/internal/oracle/resp"
	"github.com/keyscope/keyscope/engine/internal/oracle/servers"
	"github.com/keyscope/keyscope/engine/internal/profile"
)

//go:embed shim/clock.c
var clockShim string

const replyTimeout = 5 * time.Second

// realServer is real Redis with its wall clock held still, so that every deadline can be compared exactly.
type realServer struct {
	profile *profile.Profile
	process *servers.Process
	dir     string
	clock   *os.File
	links   []*link
}

// link is a connection that can be asked whether anything has arrived.
type link struct {
	conn   *net.TCPConn
	reader *bufio.Reader
}

func startReal(p *profile.Profile) (_ *realServer, err error) {
	r := &realServer{profile: p}
	if r.dir, err = os.MkdirTemp("", "keyscope-differ-"); err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			r.close()
		}
	}()
	compile := exec.Command("cc", "-shared", "-fPIC", "-O2", "-x", "c", "-o", filepath.Join(r.dir, "clock.so"), "-")
	compile.Stdin = strings.NewReader(clockShim)
	if output, err := compile.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("the differential tester needs a C compiler, cc: %w\n%s", err, output)
	}
	if r.clock, err = os.Create(filepath.Join(r.dir, "clock")); err != nil {
		return nil, err
	}
	return r, r.restart()
}

// restart replaces the process, since no command resets its client IDs, its files or all its counters.
func (r *realServer) restart() error {
	r.stop()
	program, err := servers.Program(r.profile.Name, "redis-server")
	if err = errors.Join(err, r.setClock(startTime)); err != nil {
		return err
	}
	arguments := []string{
		"LC_ALL=C", "LD_PRELOAD=" + filepath.Join(r.dir, "clock.so"), "KEYSCOPE_CLOCK=" + r.clock.Name(),
		program, "--bind", "127.0.0.1", "--save", "", "--hz", "500",
	}
	if r.profile.Has(profile.GuardsDebugCommand) {
		arguments = append(arguments, "--enable-debug-command", "yes")
	}
	r.process, err = servers.Start("env", arguments...)
	return err
}

func (r *realServer) setClock(now int64) error {
	_, err := r.clock.WriteAt(binary.NativeEndian.AppendUint64(nil, uint64(now)), 0)
	return err
}

func (r *realServer) connect() (*link, error) {
	conn, err := net.DialTCP("tcp", nil, &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1), Port: r.process.Port})
	if err != nil {
		return nil, err
	}
	l := &link{conn, bufio.NewReader(conn)}
	r.links = append(r.links, l)
	// A long run would otherwise use up the ports on connections that linger.
	return l, conn.SetLinger(0)
}

func (r *realServer) stop() {
	for _, l := range r.links {
		_ = l.conn.Close() // it may be closed already
	}
	if r.process != nil {
		r.process.Close()
	}
	r.links, r.process = nil, nil
}

func (r *realServer) close() {
	r.stop()
	_ = errors.Join(r.clock.Close(), os.RemoveAll(r.dir)) // nothing is left to do about either
}

func encode(lines [][]string) (data []byte) {
	for _, argv := range lines {
		data = append(data, resp.Command(argv...)...)
	}
	return data
}

func (l *link) send(lines ...[]string) error {
	_, err := l.conn.Write(encode(lines))
	return err
}

func (l *link) receive() (resp.Reply, error) {
	if err := l.conn.SetReadDeadline(time.Now().Add(replyTimeout)); err != nil {
		return resp.Reply{}, err
	}
	return resp.Read(l.reader)
}

func (l *link) call(lines ...[]string) ([]resp.Reply, error) {
	replies, err := make([]resp.Reply, len(lines)), l.send(lines...)
	for i := 0; i < len(lines) && err == nil; i++ {
		replies[i], err = l.receive()
	}
	return replies, err
}

// arrives waits a while for a reply to begin.
func (l *link) arrives(patience time.Duration) bool {
	err := l.conn.SetReadDeadline(time.Now().Add(patience))
	_, peekErr := l.reader.Peek(1)
	return err == nil && peekErr == nil
}

// unread tells, without waiting, whether the server has sent something more or hung up.
func (l *link) unread() bool {
	raw, err := l.conn.SyscallConn()
	if l.reader.Buffered() > 0 || err != nil {
		return true
	}
	var peekErr error
	err = raw.Control(func(fd uintptr) {
		_, _, peekErr = syscall.Recvfrom(int(fd), make([]byte, 1), syscall.MSG_PEEK|syscall.MSG_DONTWAIT)
	})
	return err != nil || !errors.Is(peekErr, syscall.EAGAIN)
}
