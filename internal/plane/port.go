package plane

import (
	"net"
	"strconv"
)

// Host is the address that everything in a plane listens on.
const Host = "127.0.0.1"

// FreePort returns a port of Host that was free a moment ago, for a server that cannot be handed a listener.
func FreePort() (int, error) {
	listener, err := net.Listen("tcp", address(0))
	if err != nil {
		return 0, err
	}
	return portOf(listener), listener.Close()
}

// listenPreferring listens on port if it is free, and on any other if not.
func listenPreferring(port int) (net.Listener, error) {
	if listener, err := net.Listen("tcp", address(port)); err == nil {
		return listener, nil
	}
	return net.Listen("tcp", address(0))
}

func address(port int) string { return net.JoinHostPort(Host, strconv.Itoa(port)) }

func portOf(listener net.Listener) int { return listener.Addr().(*net.TCPAddr).Port }
