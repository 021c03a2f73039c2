// Matchbox unwraps whatever a browser's RTCPeerConnection rejects, and never closes one. So while browser.rs polls
// it, and only then, that name stands for the subclass below.

/**
 * Matchbox waits for all addresses, and a STUN server that one network card cannot reach holds that up for 40 s.
 * Those that are found later, such as a slow relay, follow one by one.
 */
const GATHERING_MS = 2000;
const FALLIBLE = ["createOffer", "createAnswer", "setLocalDescription", "setRemoteDescription"];

const describe = (error) => String(error?.message ?? error).slice(0, 120);

export class Guard {
  #Plain = globalThis.RTCPeerConnection;
  #Guarded;
  #failure;
  #close = () => {};

  /** Throws a string if the browser has no WebRTC, or refuses these servers. */
  constructor(urls, username, credential) {
    if (!this.#Plain) throw "this browser has it switched off";
    try {
      new this.#Plain({ iceServers: urls.length ? [{ urls, username, credential }] : [] }).close();
    } catch (error) {
      throw describe(error);
    }
    this.#failure = new Promise((_, reject) => {
      const fail = (error) => reject(describe(error));
      this.#Guarded = guarded(this.#Plain, fail, (close) => (this.#close = close));
    });
    // The link may have ended already.
    this.#failure.catch(() => {});
  }

  enter() {
    globalThis.RTCPeerConnection = this.#Guarded;
  }

  leave() {
    globalThis.RTCPeerConnection = this.#Plain;
  }

  /** Is rejected, with a string, by the first call that fails. */
  failure() {
    return this.#failure;
  }

  close() {
    this.#close();
  }
}

function guarded(Plain, fail, keepCloser) {
  class Guarded extends Plain {
    #hasWaited = false;
    /** The addresses that were found after the wait, and before matchbox listens for more. */
    #late = [];

    createDataChannel(...words) {
      const channel = super.createDataChannel(...words);
      const timer = setTimeout(() => {
        this.#hasWaited = true;
        this.dispatchEvent(new Event("icegatheringstatechange"));
      }, GATHERING_MS);
      this.addEventListener("icecandidate", (event) => {
        if (this.#hasWaited && !this.onicecandidate) this.#late.push(event);
      });
      keepCloser(() => {
        clearTimeout(timer);
        channel.onopen = channel.onclose = this.onicecandidate = this.onicegatheringstatechange = null;
        this.close();
      });
      return channel;
    }

    get iceGatheringState() {
      return this.#hasWaited ? "complete" : super.iceGatheringState;
    }

    get onicecandidate() {
      return super.onicecandidate;
    }

    set onicecandidate(handler) {
      super.onicecandidate = handler;
      for (const event of this.#late.splice(0)) handler?.(event);
    }

    /** Another address may work. */
    addIceCandidate(candidate) {
      return super.addIceCandidate(candidate).catch(() => {});
    }
  }
  for (const name of FALLIBLE) {
    Guarded.prototype[name] = function (...words) {
      return new Promise((resolve) => Plain.prototype[name].apply(this, words).then(resolve, fail));
    };
  }
  return Guarded;
}
