// Keeping requests from piling up.

/** While one value is on its way, later ones wait, and only the last of them is sent. */
export function latestOnly(send) {
  const sender = async (value) => {
    sender.next = { value };
    if (sender.busy) return;
    sender.busy = true;
    try {
      while (sender.next) {
        const { value: newest } = sender.next;
        sender.next = null;
        await send(newest);
      }
    } finally {
      sender.busy = false;
    }
  };
  return sender;
}

/** Gives a function that runs each action once those before it have ended. */
export function inTurn() {
  let last = Promise.resolve();
  return (action) => (last = last.then(action, action));
}

export const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
